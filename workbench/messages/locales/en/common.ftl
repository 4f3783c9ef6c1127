common-verbatim = { $text }
common-sentences = { $first } { $second }
common-listed = { $more ->
    [0] { $items }
   *[other] { $items } and { $more } more
}
common-about = { $subject }: { $text }

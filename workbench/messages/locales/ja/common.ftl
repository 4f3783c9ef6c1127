common-verbatim = { $text }
common-sentences = { $first } { $second }
common-listed = { $more ->
    [0] { $items }
   *[other] { $items } ほか { $more } 件
}
common-about = { $subject }: { $text }

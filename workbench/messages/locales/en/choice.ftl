choice-taken = It assumed
choice-other = The other reading
choice-if-not = If that is not what you mean
choice-take = Use this reading
choice-ask-for = Use this reading instead: { $text }
choice-ask-against = Use the other reading, not this one: { $text }
choice-defined-against = Where a question leaves it open, take the other reading, not this one: { $text }
choice-chosen = This answer takes the reading that you chose.
choice-keep = Keep as the definition
choice-keep-hint = Every later question on this data set follows it, whoever asks
choice-kept = Kept as the definition
choice-kept-news = It is now a definition of the data set.
choice-approve = Approve for this data set
choice-approved = Approved. The same question now replays this analysis.
choice-approved-one = The approved analysis “{ $text }”
choice-definitions = Definitions that it follows ({ $count })
choice-see-all = All definitions of the data set
choice-disagree = Two scripts gave different answers
choice-disagree-hint = Compare them, and follow up with what you mean.
choice-this-answer = This answer
choice-other-answer = The independent script's
choice-its-script = Its script
choice-take-script = Use this script
choice-some-rows = { $shown } of its { $total } rows are shown; where any differ, only those.
choice-count = { $count ->
    [one] One assumption
   *[other] { $count } assumptions
}

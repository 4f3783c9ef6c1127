history-search = Search the questions
history-recent = Recent questions
history-none = Nothing has been asked yet.
history-none-found = No question has “{ $text }”.
history-questions = { $count } questions
history-kind = { $kind ->
    [model] Model
   *[report] Report
}
history-data-gone = Data sets that are deleted, or not shared with you
history-own-files = Files sent with the question

agreed-title = Definitions
agreed-about = Every question on this data set is held to these, whoever asks.
agreed-none = None yet. Add a term such as net revenue, or approve an answer.
agreed-kind = Kind
agreed-kind-rule = Rule
agreed-kind-term = Term
agreed-kind-column = Column note
agreed-kind-fiscal-year = Fiscal year
agreed-kind-analysis = Approved analysis
agreed-rule = The rule
agreed-meaning = What it means
agreed-column = Column
agreed-starts = Its first month
agreed-named-by = Its number
agreed-naming = { $named ->
   *[start] That of the year in which it starts
    [end] That of the year in which it ends
}
agreed-fiscal-year = The fiscal year starts in { $month }, and has the number of the year in which it { $named ->
   *[start] starts
    [end] ends
}.
agreed-add = Add the definition
agreed-save = Save
agreed-edit = Change the definition
agreed-remove = Remove the definition
agreed-removed = The definition was removed.
agreed-approve-again = Approve again
agreed-outdated = The definitions have changed since; it is not replayed
agreed-script = Script
agreed-from-database = From the database
agreed-history = History of the definitions
agreed-change = { $action ->
   *[added] Added
    [changed] Changed
    [removed] Removed
} by { $author }
agreed-file = Keep them in git
agreed-download = Download as YAML
agreed-upload = Drop a YAML file of definitions here, or choose one
agreed-upload-hint = It replaces them all. Those that it lacks stay in the history.

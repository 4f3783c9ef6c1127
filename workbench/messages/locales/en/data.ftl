data-title = Ask your data
data-lead = You get an answer computed by code, and the checks that say whether to trust it.
data-yours = Your data sets
data-version = Version { $version }
data-on-server = { $kind ->
    [database] A database
    [bucket] In cloud storage
   *[folder] On the server
}
data-shared = From { $owner }
data-tabs = Data set
data-tab-ask = Ask
data-tab-definitions = Definitions and notes
data-tab-predict = Predict
data-tab-versions = Versions
data-actions = Change the data set
data-rename = Rename
data-name = Name
data-save = Save
data-delete = Delete the data set
data-delete-title = Delete { $name }?
data-delete-text = Every version goes, with its notes and the samples of it in its runs. This cannot be undone.
data-delete-results = Its answers, reports, models and tiles too

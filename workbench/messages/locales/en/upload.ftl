upload-drop = Drop files or a folder here, or choose files
upload-formats = CSV, Excel, JSON, Parquet, PDF, Word and more, as you have them
upload-names = { $more ->
    [0] { $name }
   *[other] { $name } and { $more } more
}
upload-sending = Sending and reading { $name }…
upload-queued = Waiting for its turn: { $name }
upload-failed = { $name } was not added.
upload-other-encoding = With another encoding
upload-dismiss = Dismiss
upload-open = Open
upload-ready = { $name } is ready.
upload-new-version = { $warnings ->
    [0] { $name } is now at version { $version }.
   *[other] { $name } is now at version { $version }, which needs a look.
}

python-question-first = The question comes first, as text: dsstar.ask("How many rows are there?", data).
python-unknown-option = There is no option `{ $name }`. This call takes: { $known }.
python-wrong-option = An option is wrong. { $problems }
python-not-positive = `{ $name }` must be above zero. Leave it out for no limit of your own.
python-no-data = No data was given. Pass a path, an address or a DataFrame.
python-no-file = { $path } does not exist. Check the path.
python-unreadable = { $path } cannot be read ({ $cause }). Check the path.
python-not-text = { $path } is not UTF-8 text. Save it so.
python-empty-folder = { $path } has no file to send. Check the path.
python-not-data = A { $kind } is not data that dsstar takes. Pass a path, an address, a frame of pandas, Polars or Arrow, or a list or dictionary of them. `pandas.DataFrame(…)` makes a frame of most other things.
python-no-columns = The frame { $name } has no columns.
python-odd-frame = The frame { $name } cannot be stored ({ $cause }). Convert that column to numbers, dates or text.
python-not-sent = Hidden files and links that leave the folder were not sent ({ $count }): { $names }
python-dataset-without-server = `dataset` and `version` name data on a server. Use dsstar.Client(url, key), or pass the data itself.
python-parent-without-server = Only a server keeps runs by their IDs. Pass the result itself as `parent`.
python-address-to-server = A server takes no address. Its operator names databases in DSSTAR_DATABASES and buckets in DSSTAR_DATA_FOLDERS; { $way ->
    [cli] ask about those over HTTP, or leave out --server.
   *[http] pass that name as `dataset`.
}
python-model-folder-to-server = A server predicts only with its own models. Pass what `train` gave, or its ID.
python-needs-linux = The engine's sandbox needs Linux; WSL 2 or Docker will do. Or use a server: { $way ->
    [cli] `dsstar ask … --server URL`, with any knowledge as plain text.
   *[http] dsstar.Client(url, key).
}
python-needs-framework = This needs Microsoft Agent Framework. Run: pip install agent-framework-core
python-engine-ended = The engine process ended (status { $status }), perhaps for lack of memory. Try again, which starts another.
python-engine-broke = The engine met a fault of its own. Please report it: { $error }
    { $where }
python-file-gone = { $name } is no longer in the cache. Ask again.
python-table-gone = The table { $name } is no longer in the data. Ask again.
python-nothing-to-save = Only an answer to a question can be saved as an analysis or a program.
python-would-replace = { $path } is an input, a folder or another kind of file, and would be lost. Name another place.
python-not-one-table = { $count ->
    [0] The result is not a table. `value` has it.
   *[other] The result has { $count } tables. `frames` has them by name: { $names }
}
python-no-artifact = The run made no file { $name }. It made: { $names }
python-unknown-run = There is no recent answer of that ID. Ask the whole question instead.
python-starting = reading the data
python-writing = { $node }: the { $role } is writing
python-early-answer = Answer so far, being checked: { $answer }
python-status = { $status }
python-heading-reasons = Why it is not verified
python-heading-assumptions = Assumptions
python-heading-notes = Notes on the data
python-heading-script = Script
python-heading-path = Execution path
python-otherwise = { $text } (otherwise: { $otherwise })
python-first-rows = The first { $shown } of { $total } rows.
python-server-option = { $way ->
    [cli] --server
   *[http] the server's address
}
python-server-not-an-address = That is not a web address. Write { python-server-option } like https://dsstar.example.com.
python-server-odd-key = The key holds a space or a character that no key has. Copy it again, or check DSSTAR_API_KEY.
python-server-unreachable = { $url } cannot be reached ({ $error }). Check { python-server-option } and the network.
python-server-ends-events = The server keeps ending the events of run { $run }.
python-server-odd-file = The server named a file outside the run's folder. Check { python-server-option }.
python-server-changed-file = { $name } was changed on its way from the server. Ask again.
python-server-lost = The connection to { $url } was lost ({ $error }). Check the server, and try again.
python-server-foreign = The server answered HTTP { $status }, and not as dsstar does. Check { python-server-option }.
python-server-refused-key = The server refused the key. { $way ->
    [cli] Set DSSTAR_API_KEY to
   *[http] Pass as `key`, or set as DSSTAR_API_KEY,
} your secret, without the name before it.
python-server-not-a-run = The server's answer is not a run of this version of dsstar. Check { python-server-option }.
python-spent-stream = The stream { $name } has no rows, perhaps since it was read before. Pass the table that `read_all()` gives.
python-copied-result = This result was pickled or copied, so it no longer has its data. To ask on, pass it as `parent` with the data; to save it, use the original.
python-name-as-text = `{ $name }` takes text, but { $path } is a file's name. For that file's text, pass it as a pathlib.Path.
python-definitions-to-server = A server takes no file of definitions. Add them to a data set there, and pass that as `dataset`.
python-replay-not-kept = A server keeps no replay, so none can be followed up. Ask the whole question instead.

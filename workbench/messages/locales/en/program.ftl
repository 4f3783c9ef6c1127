program-notebook-guide = Status: **{ $status }**. Put these files in a folder `data` beside this notebook, and run all cells: { $files }
program-too-large = The program would carry over { $megabytes } MB that pandas cannot read itself.
program-table-too-large = The table '{ $table }' is too large for plain pandas.
program-table-unreadable = Plain pandas cannot give the table '{ $table }' as dsstar read it.
program-instead = { $way ->
       *[cli] `dsstar describe --export` writes the clean tables, and `dsstar replay` runs the script.
        [http] Save the run as an analysis, and replay that.
        [page] Save the answer as an analysis to run it again.
    }

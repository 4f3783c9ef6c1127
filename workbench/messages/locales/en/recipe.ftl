recipe-invalid = The recipe is not valid: { $cause }. It is a JSON document of version { $version }; { $way ->
   *[cli] `dsstar describe PATH --show-recipe` prints one to start from.
    [http] the data set's description has one to start from, as `recipe`.
    [page] start from the one that the data set's page shows.
}
recipe-too-long = The recipe is over { $most } bytes. Keep only the tables and columns that you correct.
recipe-fits-no-file = The recipe is for { $file }, and no file has a name like that. Correct its "file", or take that out.

privacy-unknown-column = There is no column { $marks } to hide, so nothing was sent to the model. The columns are { $columns }. { $way ->
   *[cli] Correct --hide-column.
    [http] Correct `hide_columns`, in the request or on the data set.
    [page] Correct the data set's hidden columns.
}
privacy-not-looked-up = The hidden columns of { $table } could not be searched for values that the question may hold, so nothing was sent to the model. { $cause }

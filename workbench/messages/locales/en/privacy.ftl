privacy-unknown-column = There is no column { $marks } to hide, so nothing was sent to the model. The columns are { $columns }. { $way ->
   *[cli] Correct --hide-column.
    [http] Correct `hide_columns`, in the request or on the data set.
    [page] Correct the data set's hidden columns.
}

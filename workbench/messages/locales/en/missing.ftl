missing-run = There is no such run. { $way ->
   *[http] GET /v1/runs lists yours.
    [page] It may have been deleted; choose one from the list.
}
missing-report = There is no such report. { $way ->
   *[http] GET /v1/reports lists yours.
    [page] It may have been deleted; choose one from the list.
}
missing-model = There is no such model. { $way ->
   *[http] GET /v1/models lists yours.
    [page] It may have been deleted; choose one from the list.
}
missing-analysis = There is no such saved analysis. { $way ->
   *[http] GET /v1/analyses lists yours.
    [page] It may have been deleted; choose one from the list.
}
missing-dataset = There is no such data set. { $way ->
   *[http] GET /v1/datasets lists yours.
    [page] It may have been deleted; choose one from the list.
}
missing-version = There is no such version of this data set. { $way ->
   *[http] Its `versions` lists them.
    [page] Reload the page.
}
missing-dataset-table = There is no such table. { $way ->
   *[http] The data set's `files` lists them.
    [page] Reload the page.
}
missing-entry = There is no such note or script. { $way ->
   *[http] The data set's `/memory` lists them.
    [page] Reload the page.
}
missing-artifact = There is no such artifact. { $way ->
   *[http] The run's `artifacts` lists them.
    [page] Reload the page.
}
missing-table = There is no such table. { $way ->
   *[http] With `brief=true`, the run's `sheets` lists them.
    [page] Reload the page.
}
missing-column = There is no such column. { $way ->
   *[http] The table's `columns` lists them.
    [page] Reload the page.
}
missing-address = There is no such address. /docs lists them all.

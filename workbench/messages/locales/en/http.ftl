http-wrong-method = This address does not take that method.
http-unknown-query = The query field `{ $name }` is not known here. This address takes: { $known }.
http-repeated-field = The field `{ $name }` was sent twice. Send it once.
http-invalid = The request is not valid. { $faults } { $way ->
   *[http] See /docs.
    [page] Correct it and try again.
    [cli] Correct it and try again.
}
http-field = `{ $name }`: { $kind ->
    [missing] Field required.
    [extra_forbidden] There is no such field.
   *[other] { $why }.
}
http-cut-short = The request ended before its body did. Send it again.
http-malformed = The multipart body is malformed or cut short. Send it again.
http-not-utf8 = A field is not valid text. Send it as UTF-8.
http-content-type = The body is neither application/json nor multipart/form-data. Set its Content-Type to one of these.
http-files-as-text = A part named `files` has no file name. With curl, write -F files=@sales.csv.
http-misplaced-file = A file was sent as `{ $name }`. Send each file in a field named `files`.
http-many-fields = The form has over { $most } fields that are not files. See /docs for those it takes.
http-large-fields = The form's fields are over { $most } MB. Send long text among the files.
http-too-large = The request is over { $most } MB. Send less, or have { $setting } raised.
http-nameless-file = A file has no name. Send each with its name, since the extension tells how to read it.
http-long-name = The name '{ $name }'… is too long, or lies too deep in folders. Shorten it.
http-no-files = There are no files. { $way ->
   *[http] Send them as multipart/form-data, each in a field named `files`.
    [page] Choose at least one.
    [cli] Name at least one.
}
http-files-or-dataset = { $way ->
   *[http] Send either `files`, as multipart/form-data, or the ID of a `dataset`.
    [page] Choose either files or a data set.
    [cli] Name either files or a data set.
}
http-key-reused = This Idempotency-Key came with another request before. Use a new key for a new run.
http-foreign-host = With no keys, only the Host localhost is served. Set DSSTAR_API_KEYS.
http-foreign-origin = This Origin may not call the server. Add it to DSSTAR_ALLOWED_ORIGINS.
http-no-key = The key is missing. { http-give-key }
http-unknown-key = The key is not known. { http-give-key }
http-give-key = { $way ->
   *[http] Send yours as `Authorization: Bearer KEY`.
    [page] Enter the one that the server's operator gave you.
    [cli] Set DSSTAR_API_KEY to yours.
}
http-many-errors = The request has { $count } wrong fields or values. See /docs.

sharing-no-conversation = There is no such conversation. { $way ->
   *[http] Its ID is that of its first run.
    [page] It may have been deleted, or is no longer shared with you.
}
sharing-no-board = There is no such board. { $way ->
   *[http] GET /v1/boards lists yours.
    [page] It may have been deleted, or is no longer shared with you.
}
sharing-role-needed = { $role ->
    [editor] You may view this, but not change it. Ask its owner to make you an editor.
   *[owner] Only its owner may do this.
}
sharing-token-only = This token only reads the one analysis or board that it was made for. For anything else, use a key or sign in.
sharing-data-not-shared = This shows data that is not shared with you. Ask its owner to share the data set, or to publish this result.
sharing-owner-lost-data = The data set behind this was deleted, or is no longer shared with the person who made this. Ask them, or the data set's owner.

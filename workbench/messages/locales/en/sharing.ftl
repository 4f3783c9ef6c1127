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
sharing-token-ended = This read-only token has expired, was revoked, or is mistyped. Ask whoever made it for a new one.
sharing-no-token = There is no such token here. It may have been revoked already.
sharing-result-only = Only the result is shown, since its data set is not shared with you.
sharing-no-such-key = No key is named `{ $name }`. Give a name from DSSTAR_API_KEYS; people and groups need sign-in to be set up.
sharing-not-a-person = Name one person or key here, not a group.
sharing-several-people = Several people have signed in as { $name }. Name the one you mean by their subject.
sharing-not-signed-in = Nobody has signed in as { $name } yet. Ask them to sign in once, or give their object ID. For a group, write group:ID.
sharing-with-owner = That is its owner, who may do everything already.
sharing-no-member = It is not shared with `{ $name }` by that name. They may have it through a group: see its list of members.
sharing-nothing-to-publish = Only an answer or a report that has a result can be published.
sharing-no-name = The name is empty. Give a key's name, a subject, an e-mail address, or group:ID.

share-button = Share
share-title = Share this { $kind ->
    [dataset] data set
    [conversation] conversation
    [board] board
   *[analysis] analysis
}
share-roles = { $kind ->
    [dataset] Viewers can read it and ask about it. Editors can also add versions and change its definitions.
    [conversation] Viewers can read it, and editors can ask follow-ups. They see an answer only if its data set is shared with them too.
    [board] Viewers can read and filter it, and editors can arrange it. They see a tile only if its data set is shared with them too.
   *[analysis] Viewers can replay it, and editors can change it, if its data set is shared with them too.
}
share-for-all = Everyone on this server can ask about this data set. All can edit its definitions too, until an administrator names editors here.
share-with = Person or group
share-with-example = Name, e-mail or group:ID
share-role = Role
share-role-of = Role of { $name }
share-add = Add
share-members = Who has access
share-owner = Owner
share-viewer = Viewer
share-editor = Editor
share-group = Group
share-pending = Nobody has signed in with this ID
share-end = Stop sharing with { $name }
share-leave = Leave
share-left = It is no longer shared with you.
share-publish = Publish results
share-publish-hint = The people above see a ticked result, with its tables and files, even if they may not see its data set. { $kind ->
    [conversation] They do not see its script.
   *[other] They can filter it by any value.
}
share-copy = Copy link
share-copied = The link is copied. It opens only for those who have access.

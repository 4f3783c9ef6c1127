version-unreadable = { $file } could not be read: { $error }
version-no-tables = This version has no table. The one before had { $tables }.
version-lost-tables = Tables of the version before are gone: { $tables }.
version-lost-columns = { $table } no longer has the columns { $columns }.
version-retyped-columns = In { $table }, these columns no longer hold numbers or dates: { $columns }.
version-no-rows = { $table } has a header, but no rows any more.
version-more-losses = There are { $count } more such changes.
version-no-such-file = The newest version has no file { $file }. It has { $files }.
version-which-file = { $file } could replace any of { $files }. { $way ->
   *[http] Send it under its whole path.
    [page] Choose the file that it replaces.
}
version-name-taken = { $file } cannot be kept, since a new file or folder has taken its place. Rename the new one, or replace all files.
version-remove-needs-keep = `remove` leaves files out of those that are kept. Send `keep=true` with it.
version-no-cells = This table was not read from a grid of cells, so there are no raw cells to show.

definitions-used = Definition used: { $text }
definitions-used-more = { $count } more definitions were used.
definitions-example = The approved analysis of this question was shown as an example: { $text }
definitions-some = Of the data set's { $count } definitions, the model had room for the { $told } that are nearest to the question.
definitions-unheeded = { $count } definitions that may bear on the question did not fit in the model's context. Shorten the definitions, or use a model with a larger context.
definitions-replayed = This is the question of an approved analysis, which was run again with no model.
definitions-approval-outdated = An analysis of this question was approved before the definitions last changed, so it was answered afresh. An editor can approve it again.
definitions-approved-unfit = The approved analysis of this question no longer fits the data, so it was answered afresh. { $cause }
definitions-not-yaml = { $line ->
    [0] The definitions are not YAML in UTF-8. Save the file as UTF-8.
   *[other] The definitions are not valid YAML, near line { $line }. Each entry starts with a dash and has each field once; put a text that has a colon in quotes.
}
definitions-something-else = This is not a file of definitions. One has `version: 1`, and a list named `definitions`.
definitions-newer = These definitions were written by a newer dsstar; this one reads version { $known }. Upgrade it.
definitions-wrong = A definition is wrong: { $problems }.
definitions-twice = Two definitions are about the same thing: { $text }. Keep one.
definitions-too-many = A data set may have { $most } definitions. Remove some first.
definitions-too-long = A definition is over { $most } characters. Give so long a text as one of the files.
definitions-exists = This is already defined (definition { $id }): { $text } Change that one.
definitions-missing = This data set has no such definition. Someone may have removed it; the history tells.
definitions-run-alone = A run is approved as it is. Give either the run or a definition in words.
definitions-other-data = That run was not on this data set. Ask the question here, and approve that answer.
definitions-large-file = A file of definitions may have { $most } MB. Give long texts as files of the data.

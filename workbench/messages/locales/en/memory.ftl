memory-used-note = Memory: used the note { $id }: { $text }
memory-used-script = Memory: the coder was shown the verified script of run { $id }: { $text }
memory-not-kept = Memory: the script could not be kept ({ $cause }).
memory-empty-note = The note is empty, or is not valid text. Write a term or a rule in words.
memory-long-note = The note is over { $most } characters. Give it as one of the files.
memory-many-notes = This data set already has { $most } notes. Delete some first.

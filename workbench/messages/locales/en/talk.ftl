talk-missing = This conversation cannot be shown
talk-missing-why = It has been deleted, or is not shared with you.
talk-go-to-history = Go to your history
talk-actions = More for this conversation
talk-run-actions = More for this answer
talk-copy-link = Copy the link
talk-copied = The link is copied.
talk-shared-by = Shared by { $owner }
talk-delete = Delete the conversation
talk-delete-sure = All its questions, answers and files go. This cannot be undone.
talk-delete-run = Delete this answer
talk-delete-run-sure = The question, its answer and its files go. This cannot be undone.
talk-delete-action = Delete
talk-earlier = Show earlier questions ({ $count })
talk-data-gone = Its data set has been deleted, or is no longer shared with you. The answers can still be read, but not followed up, saved or run again.
talk-deleted-data = Deleted data set
talk-read-only = You may read this conversation, but not add to it.
talk-ask-another = Ask another question
talk-ask-again = Ask again
talk-follow-up = Follow up
talk-follow-example = Follow up, such as: now only 2024
talk-follow-this = Follow up on this answer
talk-follow-latest = Follow the latest answer instead
talk-follows = Follows: { $query }
talk-waiting = It will be sent as soon as the answer above is ready.
talk-nothing-to-follow = It was not sent, since the question before it got no answer.
talk-version = Version { $version }
talk-version-before = The answer before had version { $version }
talk-as-of = as of { $moment }
talk-answer-so-far = Answer so far
talk-being-checked = Being checked
talk-may-change = It may still change. Do not rely on it yet.
talk-advice-verified = { $kind ->
    [report] Every finding passed its checks, and every number comes from one.
   *[other] It passed every check. That is evidence, not proof.
}
talk-advice-unverified = { $kind ->
    [report] Every number comes from a finding, but some findings did not pass their checks.
   *[other] Do not rely on it as it is. The reason is below.
}
talk-advice-cancelled = It was stopped before it had an answer.
talk-advice-failed = There is no answer. Try other words, and name the columns that you mean.
talk-advice-own-script = Your script did not run to its end. Mend it, and run it again.
talk-outage = { $fault ->
    [model] A call of the model failed,
    [settings] The server's settings need its operator's attention,
   *[environment] The server lacks something that the script needs,
} { $status ->
    [failed] so there is no answer.
   *[other] so this answer is not fully checked.
}
talk-own-script = With an edited script

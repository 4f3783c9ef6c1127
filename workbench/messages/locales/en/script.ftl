script-printout-cut = … and { $more } more characters. Print less.
script-printed-nothing = It printed nothing.
script-result-unreadable = Its result cannot be read as JSON: { $cause }

parameter-unknown = The analysis has no parameter '{ $name }'. It has { $known }.
parameter-none = The analysis has no parameters, so '{ $name }' cannot be set. Ask a question that names the value to filter by, and save that.
parameter-wrong-type = The parameter '{ $name }' takes { $type }, not { $value }.
parameter-type-text = one text
parameter-type-integer = a whole number
parameter-type-number = a number
parameter-type-boolean = true or false
parameter-type-date = a date, such as 2024-03-31, today or today-30d
parameter-type-month = a month, such as 2024-03, this month or last month
parameter-too-long = The value of '{ $name }' is too long. A text may have { $chars } characters, and a list { $items } items.
parameter-no-value = '{ $given }' sets no parameter. Write --param NAME=VALUE.
parameter-in-statement = The script writes the parameter '{ $name }' into a query or an expression, where { $value } would be read as code. Choose another value, or have the script pass it as :{ $name }.
parameter-set = This is the result for { $values }, whatever the question names.
parameter-no-row = No row matches { $values }.

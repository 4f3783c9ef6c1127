mcp-unknown-data = There is no data of that name among what this server was started with. `list_data` shows the names.
mcp-unknown-analysis = There is no saved analysis of that name. `list_data` shows them.
mcp-choose-data = Say in `data` which data set to use. `list_data` shows them.
mcp-no-data = Only saved analyses were given. Add the files or folders to ask about.
mcp-no-token = A read-only token cannot use MCP. Sign in with a key or an access token.
mcp-no-data-set = You have no data set on this server. Upload one on its page, or have one shared with you.

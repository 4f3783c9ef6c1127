mcp-unknown-data = このサーバーの起動時に指定されたデータに、その名前のものはありません。`list_data` で名前を確かめてください。
mcp-unknown-analysis = その名前の保存済み分析はありません。`list_data` で確かめてください。
mcp-choose-data = 使うデータセットを `data` に指定してください。`list_data` で一覧できます。
mcp-no-data = 保存済み分析しか指定されていません。質問の対象となるファイルかフォルダーも指定してください。
mcp-no-token = 読み取り専用トークンでは MCP を使えません。キーかアクセストークンでサインインしてください。

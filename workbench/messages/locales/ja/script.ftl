script-printout-cut = … ほか { $more } 文字。出力を減らしてください。
script-printed-nothing = 何も出力されませんでした。
script-result-unreadable = 結果を JSON として読めません: { $cause }

// Scores as text, the same wherever they stand.

/** @type {Record<string, string>} */
export const METRICS = {
  roc_auc: "ROC-AUC",
  pr_auc: "PR-AUC",
  log_loss: "log loss",
  f1_macro: "macro F1",
  f1_weighted: "weighted F1",
  accuracy: "accuracy",
  rmse: "RMSE",
  mae: "MAE",
  r2: "R²",
};

/** With the digits that the server's sentences give it. @param {number | null | undefined} number */
export function figure(number) {
  if (number == null) return "—";
  const size = Math.abs(number) || 1;
  const decimals = size >= 0.01 && size < 10 ? 3 : Math.min(20, Math.max(0, 3 - Math.floor(Math.log10(size))));
  return number.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** @param {string} metric @param {number | null | undefined} value */
export const headline = (metric, value) => `${METRICS[metric]} ${figure(value)}`;

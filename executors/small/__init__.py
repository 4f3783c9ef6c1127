"""All that exists only for the embedded model. Nothing here touches a hosted model's prompts, code or verdicts."""

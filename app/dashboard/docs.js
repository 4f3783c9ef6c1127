// The API's reference. Its validator is off, since that would send the document to another site.

const { SwaggerUIBundle } = /** @type {any} */ (window);
SwaggerUIBundle({ url: "openapi.json", dom_id: "main", deepLinking: true, validatorUrl: null });

// Starts Swagger UI on the API page.
"use strict";

const root = document.getElementById("swagger");
SwaggerUIBundle({
  url: "/api/v1/schema",
  domNode: root,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false,
  validatorUrl: null,
  requestInterceptor(request) {
    if (request.method === "POST") request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});

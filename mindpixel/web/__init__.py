"""The site's pages: views, middleware, template filters and static files."""

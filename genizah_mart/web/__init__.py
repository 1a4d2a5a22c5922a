"""What the pages in dashboards/ are made of.

The modules here serve every page. Each subpackage serves the pages of one subject, and may have
`templates/` and a `style.css` of its own.
"""

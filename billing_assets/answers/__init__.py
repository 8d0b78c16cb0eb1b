"""What people ask and see: explain, preview, statements, the report and the dashboard."""

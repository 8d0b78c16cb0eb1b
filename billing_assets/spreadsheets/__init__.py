"""What exports and configuration have in common once a spreadsheet has saved them."""

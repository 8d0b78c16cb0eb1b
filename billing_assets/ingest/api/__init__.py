"""What every pull from a vendor's API shares: the client, its retries and its token."""

"""Files and folders, the inbox and buckets: from paths to deliveries."""

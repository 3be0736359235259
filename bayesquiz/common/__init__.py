"""What several packages share: error pages, template tags, locks and downloads."""

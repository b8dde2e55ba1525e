"""What notebooks show and save: result tables, figures, and the published figures beside ours."""

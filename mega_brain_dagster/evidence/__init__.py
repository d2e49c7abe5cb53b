"""What each file says, extracted once: the listing of the inbox, the workers that scan it, and the stored segments."""

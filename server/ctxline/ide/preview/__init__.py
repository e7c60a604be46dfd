"""One launch's context as plain data, for a sidebar. Nothing here knows any agent."""

"""The playground: the inspector with editing, served from the user's own machine."""

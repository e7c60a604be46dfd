"""The public AgentContext. It runs the build that the editor runs, and adds no rule of its own."""

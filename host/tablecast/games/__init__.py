"""The games that come with tablecast. They import only the kit."""

packages:
  - packages/*
# Its binary comes as a package of its own, so its install script has nothing to do.
allowBuilds:
  esbuild: false

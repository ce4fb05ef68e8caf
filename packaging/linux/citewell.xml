<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-citewell">
    <comment>Citewell knowledge base</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="citewell"/>
    <glob pattern="*.citewell"/>
  </mime-type>
</mime-info>

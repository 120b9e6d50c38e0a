<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sequa-recording">
    <comment>SEQUA recording</comment>
    <icon name="sequa"/>
    <glob pattern="*.sequa"/>
  </mime-type>
</mime-info>

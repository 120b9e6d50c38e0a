@echo off
rem Has a double click on a recording open it with this folder's SEQUA, for this user.
reg add HKCU\Software\Classes\.sequa /f /ve /d SEQUA.Recording
reg add HKCU\Software\Classes\SEQUA.Recording /f /ve /d "SEQUA recording"
reg add HKCU\Software\Classes\SEQUA.Recording\shell\open\command /f /ve /d "\"%~dp0bin\sequa-render.exe\" -- \"%%1\""

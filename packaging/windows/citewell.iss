; Inno Setup's recipe. build.py runs it, and passes Version.
[Setup]
AppId=Citewell
AppName=Citewell
AppVersion={#Version}
DefaultDirName={autopf}\Citewell
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
LicenseFile=..\..\LICENSE
SetupIconFile=..\..\build\packaging\citewell.ico
UninstallDisplayIcon={app}\citewell-gui.exe

[Files]
Source: "..\..\dist\citewell\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion
Source: "..\..\build\packaging\THIRD-PARTY-LICENCES.txt"; DestDir: "{app}"

[Icons]
Name: "{autoprograms}\Citewell"; Filename: "{app}\citewell-gui.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.citewell"; ValueType: string; ValueData: "Citewell.KnowledgeBase"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Citewell.KnowledgeBase"; ValueType: string; ValueData: "Citewell knowledge base"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Citewell.KnowledgeBase\DefaultIcon"; ValueType: string; ValueData: "{app}\citewell-gui.exe,0"
Root: HKA; Subkey: "Software\Classes\Citewell.KnowledgeBase\shell\open\command"; ValueType: string; ValueData: """{app}\citewell-gui.exe"" ""%1"""

[Run]
Filename: "{app}\citewell-gui.exe"; Description: "Open Citewell"; Flags: nowait postinstall skipifsilent

*** Settings ***
Documentation       A suite as twister's harness runs it: Renode's keywords, and no import.


*** Test Cases ***
Should Talk To Firmware Through Renode's Terminal Tester
    Execute Command    $elf = "${ECHO}"
    Execute Command    include @fulmine.resc
    Create Terminal Tester    sysbus.uart    defaultPauseEmulation=True
    Wait For Line On Uart    ready
    Write Line To Uart    ping    waitForEcho=False
    Wait For Line On Uart    got ping

Should Listen On Loopback Only
    ${addresses}=    Evaluate
    ...    {c.laddr.ip for p in psutil.Process().children() for c in p.net_connections()}
    Should Be Equal    ${addresses}    ${{ {"127.0.0.1"} }}

*** Settings ***
Library     fulmine.robot.Renode


*** Test Cases ***
Should Encrypt And Convolve On Mi-V
    Execute Command    $elf = "${ELF.removeprefix('@')}"
    Execute Command    include "${CURDIR}/parts.resc"
    Create Terminal Tester    sysbus.uart    defaultPauseEmulation=True
    # The first block is that of IEEE 1619's vector 2, and the last is OpenSSL's.
    Wait For Line On Uart    XTS: c454185e6a16936e39334038acef838b to 9e786b491d690d6cceba6e7b333801a7
    Wait For Line On Uart    Edges: 0 400 400 0 -400 -400

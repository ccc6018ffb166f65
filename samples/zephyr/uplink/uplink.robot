*** Settings ***
Library         fulmine.robot.Fulmine

Suite Setup     Start Stack


*** Test Cases ***
The Gateway Gets Every Sample
    Start Node    ${ELF}    input=${CURDIR}/input.csv
    Next Payload Should Hold    1, -10, 2, -20, 3, -30, 4, -40
    Next Payload Should Hold    5, -50, 6, -60, 7, -70, 8, -80
    Wait For Exit


*** Keywords ***
Next Payload Should Hold
    [Arguments]    ${samples}
    ${payload}=    Wait For Payload
    Should Be Equal    ${payload}    ${{ struct.pack("<8h", ${samples}) }}

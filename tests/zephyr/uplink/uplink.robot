*** Settings ***
Library     fulmine.robot.Fulmine


*** Test Cases ***
The Link Is Served While Threads Send And Sleep
    ${stack}=    Start Stack
    Send Command    ${stack}    sent while off
    Start Node    ${ELF}
    Next Payload Should Be    ${{ b"sent while off" }}
    ${counts}=    Evaluate    [0] * 4
    FOR    ${_}    IN RANGE    120
        ${payload}=    Wait For Payload
        ${count}=    Evaluate    $counts[$payload[0]]
        Should Be True    $payload[1:] == bytes([$count]) + bytes(100 * $count)
        ${counts}[${payload}[0]]=    Evaluate    $count + 1
    END
    Next Payload Should Be    ${{ b"asleep" }}
    Wait For Exit


*** Keywords ***
Send Command
    [Arguments]    ${stack}    ${text}
    ${url}=    Set Variable    ${stack.http_url}/api/v1/devices/node-1/commands?kind=160
    ${headers}=    Create Dictionary    Authorization=Bearer ${stack.token}
    ${request}=    Evaluate    urllib.request.Request($url, $text.encode(), $headers)    urllib.request
    Evaluate    urllib.request.urlopen($request).close()    urllib.request

Next Payload Should Be
    [Arguments]    ${expected}
    ${payload}=    Wait For Payload
    Should Be Equal    ${payload}    ${expected}

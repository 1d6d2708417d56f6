<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="soarlet" tests="5" failures="0" errors="0" skipped="0">
  <testsuite name="native" tests="5" failures="0" errors="0" skipped="0">
    <testcase name="bumper" classname="native">
    </testcase>
    <testcase name="learned" classname="native">
    </testcase>
    <testcase name="logged" classname="native">
    </testcase>
    <testcase name="recorded" classname="native">
    </testcase>
    <testcase name="room" classname="native">
    </testcase>
  </testsuite>
</testsuites>

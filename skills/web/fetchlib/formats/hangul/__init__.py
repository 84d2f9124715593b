"""Files of the Hangul word processor. The records of HWP 5 become the elements of HWPX.

본 제품은 한컴의 HWP 문서 파일(.hwp) 공개 문서를 참고하여 개발하였습니다.
"""
